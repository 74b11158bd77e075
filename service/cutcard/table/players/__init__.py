"""Takes what players do, and what the wallet says of their stakes. It keeps no state of its own."""
