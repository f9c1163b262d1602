"""The unary calls and the streams, as gRPC and HTTP serve them."""
