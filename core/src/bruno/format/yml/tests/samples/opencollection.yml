opencollection: 1.0.0

info:
  name: Shop
  version: "1.10"
config:
  protobuf:
    protoFiles:
      - type: file
        path: shop.proto
    importPaths:
      - path: protos
        disabled: true
  proxy:
    inherit: false
    config:
      protocol: https
      hostname: proxy.example.test
      port: 8080
      auth:
        username: clerk
        password: ""
        disabled: true
      bypassProxy: localhost
  clientCertificates:
    - domain: a.example.test
      type: pem
      certificateFilePath: a.pem
      privateKeyFilePath: a.key
    - domain: b.example.test
      type: pkcs12
      pkcs12FilePath: b.pfx
      passphrase: "{{passphrase}}"
      disabled: true

request:
  headers:
    - name: Accept
      value: application/json
  auth:
    type: bearer
    token: "{{token}}"

docs:
  content: The shop.
  type: text/markdown
bundled: false
extensions:
  bruno:
    ignore:
      - node_modules
      - .git
    presets:
      request:
        type: http
        url: "{{host}}"
      defaultEnvironment: local
    scripts:
      additionalContextRoots:
        - ../shared
      flow: sequential
    openapi:
      - sourceUrl: openapi.yml
        groupBy: tags
        autoCheck: false
        autoCheckInterval: 5
