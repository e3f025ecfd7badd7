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
            "Call claim_note with resume: true and no id. It returns the note that you hold, if any, then the \
             \"changes-requested\" notes, and then the \"todo\" notes that wait for nothing."
                .to_owned()
        }
        status => format!(
            "With list_notes, find the \"changes-requested\" notes and, after those, the {status:?} notes. Take \
             one that you have not done yet with claim_note and its id; pass over any that another agent holds."
        ),
    };
    Ok(format!(
        "Work through the Bruto board of this project.\n\n\
         1. Read get_context once. Its standing rules hold for all that you do, and are never answered. Pass the \
         same id of your own as agent on every write.\n\
         2. {take} If the reply names a blocked note that I have answered, claim that one by its id next.\n\
         3. Do what the note asks. If it has feedback, that says what to put right. If the plan is wrong, mend it \
         with update_note or connect_notes, and split a note with create_notes and before.\n\
         4. Call answer_note with what you did and the files you changed. If you tested with bruno-mcp, pass the \
         runIds as runs. Read the reply: it says what I changed meanwhile. If you need me, give the note the \
         status \"blocked\" and ask in the answer.\n\
         5. Go back to step 2. If all that is left waits for me or for another agent, wait once with claim_note \
         and waitMs 50000.\n\
         6. When nothing is left, call get_history with summary: true, and tell me what was done and what still waits."
    ))
}
