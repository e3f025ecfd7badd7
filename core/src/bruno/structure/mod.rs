//! The tools that list, move and delete: workspaces, collections, and the tree of a collection.

mod deleting;
mod discovery;
mod listing;
mod luggage;
mod mentions;
mod moving;
mod new_collection;
mod registering;
mod relocating;
mod survey;

pub use deleting::DeleteItem;
pub use listing::{ListCollections, ListItems, ListWorkspaces};
pub use moving::{MoveFolder, MoveRequest};
pub use new_collection::CreateCollection;
pub use registering::ChangeRegistration;
pub use relocating::{DeleteCollection, MoveCollection};
pub use survey::{CollectionReport, RootReport, Status, Survey, WorkspaceReport};
