"""`best`: the packing that covers most cells, with a proof."""
