"""How pawns move: with physics where there is geometry, else along the links."""
