"""What the network is shown of a 28×28 image."""
