"""How a symbol sits in the image that the network is given. These are MNIST's conventions."""

SIDE = 28
BOX = 20  # a digit's longer side
MIDDLE = 14.0  # where its center of mass lies
PEN = 1.6  # the width of a stroke, in pixels of the image
