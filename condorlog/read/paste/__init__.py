"""Recovers log text from what people paste into mails and tickets."""

from condorlog.read.paste.split import Excerpt, Paste, split_paste

__all__ = ["Excerpt", "Paste", "split_paste"]
