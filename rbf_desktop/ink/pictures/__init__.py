"""A picture's ink in patches: cut apart, and framed as 28×28 images."""
