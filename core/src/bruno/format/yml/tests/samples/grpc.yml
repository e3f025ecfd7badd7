info:
  name: Stream books
  type: grpc
  seq: 2

grpc:
  url: localhost:50051
  method: /shop.Books/Stream
  methodType: bidi-streaming
  protoFilePath: shop.proto
  metadata:
    - name: tenant
      value: north
      description: The shop
  message:
    - title: first
      message: "{}"
    - title: second
      message: '{"id": 2}'
  auth:
    type: apikey
    key: X-Key
    value: "{{key}}"
    placement: query

runtime:
  scripts:
    - type: grpc:after-call-end
      code: done();
