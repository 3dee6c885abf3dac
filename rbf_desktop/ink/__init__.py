"""From strokes and pictures to separate symbols, 28×28 images and features."""
