"""A bounded evaluator for the C++ that registers things: builder chains, constants and generators."""
