"""The daemon: its life cycle and its protocol. The methods themselves are in `_service`."""
