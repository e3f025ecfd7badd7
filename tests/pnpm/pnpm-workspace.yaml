# One project for each tested version of bru. scripts/install-npm-packages has pnpm install a copy of this folder.
packages:
  - 4.0.0
  - 4.3.0
