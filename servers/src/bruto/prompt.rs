//! The prompt that sets an agent to work through a board.

use brukit_core::Result;

use crate::catalogue::{Prompt, PromptArgument};

pub(super) const WORK_ON_NOTES: Prompt = Prompt {
    name: "work_on_notes",
    description: "Fix the notes that were sent back, then do the others one at a time.",
    arguments: &[PromptArgument {
        name: "status",
        description: "The status of the notes to do. Default: todo.",
        required: false,
    }],
    render,
};

fn render(argument: &dyn Fn(&str) -> Option<String>) -> Result<String> {
    let status = argument("status").unwrap_or_default();
    let take = match status.trim() {
        "" | "todo" => {
            "Call claim_note without an id. It hands out the \"changes-requested\" notes first, and \
                        then the \"todo\" notes that wait for nothing."
                .to_owned()
        }
        status => format!(
            "With list_notes, find the \"changes-requested\" notes and, after those, the {status:?} notes. Take \
             one that you have not done yet with claim_note and its id; pass over any that another agent holds."
        ),
    };
    Ok(format!(
        "Work through the Bruto board of this project.\n\n\
         1. Read get_context once. Its standing rules hold for all that you do, and are never answered.\n\
         2. {take}\n\
         3. Do what the note asks. If it has feedback, that says what to put right.\n\
         4. Call answer_note with what you did and the files you changed. If you cannot finish, give it the \
         status \"blocked\" and say what is missing.\n\
         5. Go back to step 2. When no note is left, tell me what you did and what still waits."
    ))
}
