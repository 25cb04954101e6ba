"""Do tasks on an Android phone or a web page from a sentence."""
