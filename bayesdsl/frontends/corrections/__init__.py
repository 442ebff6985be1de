"""What a failed statement meant. Loaded only after an error.

The statement is rewritten step by step, and a rewriting is offered only if it then runs. No step drops a word that it
does not know, so a line that is only half understood fails its trial, and is never turned into some other question.
"""
