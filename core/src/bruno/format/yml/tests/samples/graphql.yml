info:
  name: Find books
  type: graphql
  seq: 1

graphql:
  method: POST
  url: "{{host}}/graphql"
  body:
    query: |-
      query {
        books { id }
      }
    variables: '{"first": 2}'
  auth:
    type: oauth1
    consumerKey: shop
    signatureMethod: RSA-SHA1
    privateKey:
      type: file
      value: key.pem
    version: "1.0"
    placement: header
    includeBodyHash: false
