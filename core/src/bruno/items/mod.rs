//! Reading, creating and patching requests, folders and collection settings.
