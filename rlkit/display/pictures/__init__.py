"""A game's picture in the terminal, and as shapes for SVG and GIF."""
