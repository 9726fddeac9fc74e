"""Decides what each kernel computes and how it walks its arrays. It launches nothing."""
