version: v2
modules:
  - path: protos
lint:
  use:
    - STANDARD
    - COMMENT_ENUM
    - COMMENT_MESSAGE
    - COMMENT_RPC
    - COMMENT_SERVICE
breaking:
  use:
    - FILE
  # Its names are private. What it stores is held by the samples in tests/compatibility/.
  ignore:
    - protos/matchlog/v1/internal.proto
