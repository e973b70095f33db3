"""`packer edit`: a page on which puzzles are drawn, and the server behind it.

It uses only the public names of `packer`, and the drawing code that it shares with the gallery.

    launch.py     the function `edit`
    redirect.py   starting the browser
    server.py     the addresses, and who may call them
    design.py     a puzzle's keys <-> the *design*, which is what the page holds
    document.py   opening and saving
    searching.py  the figures and packings of a design
    page/         the page; main.js lists its parts
"""
