info:
  name: Watch stock
  type: websocket
  seq: 4

websocket:
  url: ws://localhost:8080
  message:
    - title: hello
      selected: true
      message:
        type: json
        data: '{"watch": 1}'
  auth:
    type: akamai-edgegrid
    accessToken: "{{token}}"
    maxBodySize: 1024

settings:
  timeout: 500
  keepAliveInterval: 0
