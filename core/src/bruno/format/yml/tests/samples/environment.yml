name: local
extends: base
color: "#336699"
variables:
  - name: host
    value: http://localhost:8080
    description: The API
  - name: verbose
    value:
      type: boolean
      data: "true"
    disabled: true
  - secret: true
    name: token
  - secret: true
    name: pin
    type: number
externalSecrets:
  type: azure-key-vault
  variables:
    - name: vault
      vaultName: shop
