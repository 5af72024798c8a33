import { getNodeValue } from 'jsonc-parser';
import { z } from 'zod';
import { complaintOf } from '@shared/invalid';
import { settingsPatch, type Settings, type SharedValues } from '@shared/model/settings';
import { messageOf, Refusal } from '@shared/refusal';
import { fieldOf, parseField } from '@shared/setting-fields';
import { SHARED_KEYS, type SharedKey } from '@shared/sharing';
import { foldKey, parseJson, propertiesOf } from './json';

export const SCHEMA_NAME = 'settings.schema.json';

const sharedSchema = settingsPatch.pick(
  Object.fromEntries(SHARED_KEYS.map((key) => [key, true])) as Record<SharedKey, true>,
);

/** As people type them: one command where there may be several, or a time such as "30m". */
function asMeant(key: SharedKey, value: unknown): unknown {
  const field = fieldOf(key);
  if (field?.type === 'duration' && typeof value === 'number' && value < 1000)
    throw new Refusal(`${value} would be milliseconds. Give a unit, as in "${value}m".`);
  return field && typeof value === 'string' && field.type !== 'text' ? parseField(field, [value]) : value;
}

/** Reads a `.ralphboard/settings.json`. A key that it may not set, such as a permission, is ignored and named. */
export function readSharedSettings(text: string): { values: SharedValues; ignored: string[] } {
  const root = parseJson(text);
  if (root.type !== 'object') throw new Refusal('It must hold one object.');
  const given: Record<string, unknown> = {};
  const ignored: string[] = [];
  for (const { key: spelt, value } of propertiesOf(root).filter(({ key }) => key !== '$schema')) {
    const key = SHARED_KEYS.find((each) =>
      [each, fieldOf(each)?.flag ?? ''].some((name) => foldKey(name) === foldKey(spelt)),
    );
    if (!key) ignored.push(spelt);
    else if (key in given) throw new Refusal(`"${key}" appears twice, so its value is ambiguous.`);
    else {
      try {
        given[key] = asMeant(key, getNodeValue(value));
      } catch (error) {
        throw new Refusal(`"${spelt}": ${messageOf(error)}`);
      }
    }
  }
  const { data: values, error } = sharedSchema.safeParse(given);
  if (error)
    throw new Refusal(error.issues.map((issue) => `"${String(issue.path[0])}" ${complaintOf(issue)}.`).join(' '));
  return { values, ignored };
}

export const sharedPartOf = (settings: Settings): SharedValues =>
  Object.fromEntries(SHARED_KEYS.map((key) => [key, settings[key]]));

const asFile = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

export const sharedSettingsText = (values: SharedValues): string => asFile({ $schema: `./${SCHEMA_NAME}`, ...values });

/** The JSON Schema of the file, for editors. */
export function sharedSchemaText(): string {
  const { properties = {}, ...schema } = z.toJSONSchema(sharedSchema, { target: 'draft-7' });
  const described = SHARED_KEYS.map((key) => {
    const { label, help, type, auto } = fieldOf(key) ?? {};
    const description = [help, type === 'duration' && 'In milliseconds.', auto && 'null is Auto.']
      .filter(Boolean)
      .join(' ');
    return [key, { title: label, description, ...Object(properties[key]) }];
  });
  return asFile({
    ...schema,
    title: 'Ralphboard settings',
    properties: { $schema: { type: 'string' }, ...Object.fromEntries(described) },
  });
}
