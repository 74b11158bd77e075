### Recall: the operators' books.

books-title = Books
books-operator = Operator
books-first-day = First day
books-last-day = Last day
books-none = Nothing is booked on those days.
books-method = Turnover leaves void stakes out. A ruling is booked on the day on which it is made, and a closed day never changes.
books-latest = Only the latest days are shown. “cutcard audit report --by gaming-day” reads them all.

## The columns.

books-day = Gaming day
books-starts = Starts at
books-state = State
books-closed = Closed
books-open = Open
books-rounds = Rounds
books-turnover = Turnover
books-paid = Paid
books-house = House
books-voided = Voided
books-by-rulings = By rulings
