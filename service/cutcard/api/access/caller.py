"""Who is calling, and which tables and players are theirs."""

from dataclasses import dataclass, replace

from cutcard import v1 as pb
from cutcard.config.operators import Operator, Operators
from cutcard.config.service import Config
from cutcard.phrases import phrase
from cutcard.refusal import Refused

# The journal's name for a caller with no token.
LOCAL_NAME = "local"
# Stands where a gateway's name would, in the reference of a player whom a dealer entered.
# Journals hold this word, so it cannot change.
DEALER_ENTRY_NAME = "floor"


def role_name(role: pb.Role.ValueType) -> str:
    return pb.Role.Name(role).removeprefix("ROLE_").lower()


@dataclass(frozen=True, slots=True)
class Caller:
    name: str
    role: pb.Role.ValueType
    # Empty for all.
    tables: tuple[str, ...] = ()
    token_id: str = ""
    # Empty for the studio's own staff, and for a gateway that no operator names.
    operator: str = ""
    # The operator's.
    gateways: tuple[str, ...] = ()

    def under(self, config: Config) -> "Caller":
        """The caller with its operator, and with only the tables that its token and its operator share."""
        operator = self.operator_among(config.operators)
        if operator is None and self.operator:
            raise Refused(pb.REASON_FORBIDDEN, phrase("token-for-no-operator", operator=self.operator))
        if operator is None:
            return self
        tables = tuple(filter(self.allows, operator.tables)) if operator.tables else self.tables
        if operator.tables and not tables:
            raise Refused(pb.REASON_FORBIDDEN, phrase("token-for-no-table", operator=operator.name))
        return replace(self, operator=operator.name, gateways=operator.gateways, tables=tables)

    def operator_among(self, operators: Operators) -> Operator | None:
        if self.role == pb.ROLE_GATEWAY:
            return operators.of_gateway(self.name)
        return operators.named.get(self.operator)

    def allows(self, table: str) -> bool:
        return not self.tables or table in self.tables

    def require(self, table: str) -> None:
        if not self.allows(table):
            raise Refused(pb.REASON_FORBIDDEN, phrase("token-not-for-table", table=repr(table[:40])))

    @property
    def prefix(self) -> str:
        """What goes before this caller's players in the journal, so that two gateways cannot share one."""
        if self.role == pb.ROLE_GATEWAY:
            return f"{self.name}:"
        return f"{DEALER_ENTRY_NAME}:" if self.role == pb.ROLE_DEALER else ""

    @property
    def operators_prefixes(self) -> tuple[str, ...]:
        """Those of all its operator's gateways. With no operator, its own."""
        return tuple(f"{gateway}:" for gateway in self.gateways) or (self.prefix,)


LOCAL = Caller(LOCAL_NAME, pb.ROLE_LOCAL)
