"""The meaning of BSL code: scopes, symbols and types. ``model.ModuleModel`` is the way in.

One pass reads each method from top to bottom. It records symbols only for a model, and judges nothing:
it tells an ``Observer`` what it meets, and the rules of ``checks.code`` are one.
"""
