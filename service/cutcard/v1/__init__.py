"""Every message and enum of the API, generated from proto/."""

from cutcard.v1.audit_service_pb2 import *
from cutcard.v1.commands_pb2 import *
from cutcard.v1.cosigned_pb2 import *
from cutcard.v1.crowd_pb2 import *
from cutcard.v1.dealer_service_pb2 import *
from cutcard.v1.events_pb2 import *
from cutcard.v1.game_pb2 import *
from cutcard.v1.gateway_service_pb2 import *
from cutcard.v1.payment_pb2 import *
from cutcard.v1.phrase_pb2 import *
from cutcard.v1.pit_service_pb2 import *
from cutcard.v1.player_service_pb2 import *
from cutcard.v1.practice_service_pb2 import *
from cutcard.v1.reader_pb2 import *
from cutcard.v1.reason_pb2 import *
from cutcard.v1.record_pb2 import *
from cutcard.v1.ruling_pb2 import *
from cutcard.v1.settings_pb2 import *
from cutcard.v1.snapshot_pb2 import *
from cutcard.v1.state_pb2 import *
from cutcard.v1.table_service_pb2 import *
