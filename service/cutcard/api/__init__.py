"""The gRPC API: who may call what, and what each caller may see."""
