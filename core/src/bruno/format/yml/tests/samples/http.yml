info:
  name: Upload cover
  type: http
  seq: 3
  tags:
    - books
    - front desk
  description: Sends a cover.

http:
  method: POST
  url: "{{host}}/books/:id?size=2"
  headers:
    - name: Accept
      value: "*/*"
      description: Anything
    - name: X-Debug
      value: "1"
      disabled: true
  params:
    - name: size
      value: "2"
      type: query
    - name: id
      value: "007"
      type: path
      description: The book
  body:
    type: multipart-form
    data:
      - name: cover
        type: file
        value:
          - cover.png
        contentType: image/png
      - name: note
        type: text
        value: |-
          one
          two
        description: Free text
  auth:
    type: oauth2
    flow: authorization_code
    authorizationUrl: https://login.example.test/authorize
    accessTokenUrl: https://login.example.test/token
    credentials:
      clientId: shop
      clientSecret: "{{secret}}"
      placement: body
    additionalParameters:
      authorizationRequest:
        - name: prompt
          placement: query
          value: login
    scope: books
    state: abc
    pkce: {}
    tokenConfig:
      id: credentials
      placement:
        header: Bearer
      source: access_token
    settings:
      autoFetchToken: true
      autoRefreshToken: false

runtime:
  variables:
    - name: count
      value:
        type: number
        data: "2"
    - name: filter
      value:
        type: object
        data: |-
          {
            "new": true
          }
      description: As JSON
  scripts:
    - type: before-request
      code: |-
        const now = Date.now();

        bru.setVar("now", now);
    - type: tests
      code: test("ok", () => {});
  assertions:
    - expression: res.status
      operator: eq
      value: "200"
    - expression: res.body.id
      operator: isDefined
      disabled: true
  actions:
    - type: set-variable
      phase: after-response
      selector:
        expression: res.body.id
        method: jsonq
      variable:
        name: id
        scope: runtime

settings:
  encodeUrl: true
  timeout: inherit
  followRedirects: false
  maxRedirects: 2
  forwardAuthorizationHeader: true
  omitHeaders:
    - User-Agent

examples:
  - name: Created
    description: The usual answer
    request:
      url: "{{host}}/books/1"
      method: PUT
      body:
        type: file
        data:
          - filePath: cover.png
            contentType: image/png
            selected: true
    response:
      status: 201
      statusText: Created
      headers:
        - name: Location
          value: /books/1
      body:
        type: json
        data: '{"id": 1}'

docs: |
  # Covers

  At most 2 MB.
app:
  enabled: true
  code: <p>Hi</p>
