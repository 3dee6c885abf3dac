"""From strokes and pictures to separate digits, 28×28 images and features."""
