from cutcard import v1 as pb
from cutcard.wording.narration import hand_in_words


def test_a_hand_shows_its_cards_as_recall_does():
    assert hand_in_words(pb.Hand(cards=["Th", "5c", "4s"], total=19)) == "10♥ 5♣ 4♠ (19)"
