"""The client's side of RFC 2217 (a serial port over Telnet), with no I/O.

pyserial's client is not used: it reads on a thread of its own, so it cannot be polled or drained,
and once the connection ends it raises instead of handing over the bytes that it still holds.
"""

from enum import Enum, auto

_SE, _SB, _WILL, _WONT, _DO, _DONT, _IAC = 240, 250, 251, 252, 253, 254, 255
_BINARY, _SUPPRESS_GO_AHEAD, _COM_PORT = 0, 3, 44
_SET_BAUD, _SET_DATA_BITS, _SET_PARITY, _SET_STOP_BITS, _SET_CONTROL = 1, 2, 3, 4, 5
_NO_PARITY, _NO_FLOW_CONTROL, _HARDWARE_FLOW_CONTROL, _DTR_ON, _RTS_ON = 1, 1, 3, 8, 11
_WANTED = (_BINARY, _SUPPRESS_GO_AHEAD, _COM_PORT)


class _State(Enum):
    DATA = auto()
    COMMAND = auto()
    OPTION = auto()
    SUBOPTION = auto()
    SUBOPTION_COMMAND = auto()


def escape(data: bytes) -> bytes:
    return data.replace(b"\xff", b"\xff\xff")


class Rfc2217:
    def __init__(self, baud: int, *, rtscts: bool = False) -> None:
        self.agreed = False
        self._baud = baud
        self._flow_control = _HARDWARE_FLOW_CONTROL if rtscts else _NO_FLOW_CONTROL
        self._state = _State.DATA
        self._verb = 0
        self._said: set[tuple[int, int]] = set()
        self._output = bytearray()
        for option in _WANTED:
            self._say(_WILL, option)
        self._say(_DO, _BINARY)
        self._say(_DO, _SUPPRESS_GO_AHEAD)

    def take_output(self) -> bytes:
        output = bytes(self._output)
        self._output.clear()
        return output

    def feed(self, received: bytes) -> bytes:
        """The reader's own bytes, out of those received."""
        data = bytearray()
        for byte in received:
            match self._state:
                case _State.DATA if byte == _IAC:
                    self._state = _State.COMMAND
                case _State.DATA:
                    data.append(byte)
                case _State.COMMAND if byte == _IAC:
                    data.append(byte)
                    self._state = _State.DATA
                case _State.COMMAND if byte in (_WILL, _WONT, _DO, _DONT):
                    self._verb, self._state = byte, _State.OPTION
                case _State.COMMAND:
                    self._state = _State.SUBOPTION if byte == _SB else _State.DATA
                case _State.OPTION:
                    self._negotiate(self._verb, byte)
                    self._state = _State.DATA
                case _State.SUBOPTION if byte == _IAC:
                    self._state = _State.SUBOPTION_COMMAND
                case _State.SUBOPTION_COMMAND:
                    self._state = _State.DATA if byte == _SE else _State.SUBOPTION
        return bytes(data)

    def _negotiate(self, verb: int, option: int) -> None:
        if verb == _DO:
            self._say(_WILL if option in _WANTED else _WONT, option)
        elif verb == _WILL:
            self._say(_DO if option in _WANTED else _DONT, option)
        if (verb, option) == (_DO, _COM_PORT) and not self.agreed:
            self.agreed = True
            self._set(_SET_BAUD, self._baud.to_bytes(4))
            for setting, value in (
                (_SET_DATA_BITS, 8),
                (_SET_PARITY, _NO_PARITY),
                (_SET_STOP_BITS, 1),
                (_SET_CONTROL, self._flow_control),
                (_SET_CONTROL, _DTR_ON),
                (_SET_CONTROL, _RTS_ON),
            ):
                self._set(setting, bytes([value]))

    def _say(self, verb: int, option: int) -> None:
        # Saying each thing once keeps two polite peers from answering each other for ever.
        if (verb, option) not in self._said:
            self._said.add((verb, option))
            self._output += bytes([_IAC, verb, option])

    def _set(self, setting: int, value: bytes) -> None:
        self._output += bytes([_IAC, _SB, _COM_PORT, setting]) + escape(value) + bytes([_IAC, _SE])
