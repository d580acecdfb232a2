"""The network: one encoder, a head for each task, and their decoders. Only `torch_backend` imports torch."""
