"""The network in torch, for training and for transformer encoders. Needs the extra `[train]`."""
