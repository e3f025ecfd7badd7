info:
  name: Books
  type: folder
  seq: 2
  tags:
    - shop

request:
  auth:
    type: oauth2
    flow: resource_owner_password_credentials
    accessTokenUrl: https://login.example.test/token
    resourceOwner:
      username: clerk
      password: "{{password}}"
    tokenConfig:
      placement:
        query: token
      source: id_token
    settings:
      autoFetchToken: false
      autoRefreshToken: true
  variables:
    - name: shelf
      value: A

docs:
  content: All about books.
  type: text/markdown
