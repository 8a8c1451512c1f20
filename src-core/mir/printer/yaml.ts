/** Lays out MIR's YAML as llc does: a field to a line, and a list's records each on one line. */
import type { YamlRecord, YamlValue } from '../tables.ts';

export function isYamlList(value: YamlValue): value is readonly YamlValue[] {
  return Array.isArray(value);
}

function fieldsOf(record: YamlRecord): [string, YamlValue][] {
  return Object.entries(record).filter(
    (field): field is [string, YamlValue] => !!field[1] || field[1] === '',
  );
}

export function yamlLines(record: YamlRecord, indent = ''): string[] {
  return fieldsOf(record).flatMap(([name, value]) => {
    const label = `${indent}${scalar(name)}:`;
    if (typeof value === 'string') return `${label} ${scalar(value)}`;
    const inner = isYamlList(value)
      ? value.map((item) => `${indent}  - ${flow(item)}`)
      : yamlLines(value, `${indent}  `);
    return inner.length === 0 ? `${label} ${flow(value)}` : [label, ...inner];
  });
}

function flow(value: YamlValue): string {
  if (typeof value === 'string') return scalar(value);
  if (isYamlList(value)) return value.length === 0 ? '[]' : `[ ${value.map(flow).join(', ')} ]`;
  const fields = fieldsOf(value).map(([name, item]) => `${scalar(name)}: ${flow(item)}`);
  return fields.length === 0 ? '{}' : `{ ${fields.join(', ')} }`;
}

function scalar(text: string): string {
  if (/^-?\w[-\w.]*$/.test(text) && !/^null$/i.test(text)) return text;
  return /[^ -\uffff]/.test(text) ? JSON.stringify(text) : `'${text.replaceAll("'", "''")}'`;
}
