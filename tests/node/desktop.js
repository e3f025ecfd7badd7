// Whether Bruno Desktop accepts what Bruno's reader made of a file.
//
// Desktop validates a request when it saves it and an environment when it loads it. The settings of
// a folder or a collection are validated when they are exported or imported.

import schemas from '@usebruno/schema';

const ID = 'a'.repeat(21);

// The lists whose rows get no id.
const WITHOUT_IDS = ['annotations', 'authorization', 'token', 'refresh'];

// Resolves to the schema's complaint, or to undefined. `kind` is request, folder, collection or environment.
export async function refusal(kind, parsed) {
  const model = structuredClone(parsed.collectionRoot ?? parsed);
  giveIds(model);
  try {
    if (kind === 'request') await schemas.itemSchema.validate(asSaved(model));
    else if (kind === 'environment') await schemas.environmentSchema.validate({ ...model, uid: ID, name: 'file' });
    else await schemas.itemSchema.validate(asFolder(model));
    return undefined;
  } catch (error) {
    return String(error.message);
  }
}

function giveIds(value) {
  for (const [name, member] of Object.entries(value)) {
    if (name === 'value' || member === null || typeof member !== 'object') continue;
    if (Array.isArray(member) && !WITHOUT_IDS.includes(name)) {
      for (const row of member.filter((it) => it && typeof it === 'object')) row.uid = ID;
    }
    giveIds(member);
  }
}

// Desktop leaves out the members that the request's type has no use for.
function asSaved(item) {
  const unused = { 'grpc-request': ['params'], 'ws-request': ['params', 'method', 'methodType', 'protoPath'] };
  for (const name of unused[item.type] ?? ['methodType', 'protoPath']) delete item.request?.[name];
  for (const example of item.examples ?? []) example.itemUid = ID;
  return { ...item, uid: ID, request: item.request ?? undefined };
}

// A .bru file that says nothing of auth reads as an empty one, which is no setting to validate.
function asFolder({ meta, request, docs }) {
  if (Object.keys(request?.auth ?? {}).length === 0) delete request?.auth;
  return { uid: ID, type: 'folder', name: 'file', root: { meta, request, docs } };
}
