<!-- One line of highlighted code. Its listeners are on the list around it, and read `data-`. -->
<script lang="ts">
  import { differs, type Token } from '../../replay/speller.ts';
  import type { SubjectKey } from '../../replay/subjects.ts';

  interface Props {
    tokens: readonly Token[];
    /** Another spelling of the line. What it lacks is marked. */
    formerly?: readonly Token[];
    selection?: SubjectKey;
    kin?: ReadonlySet<SubjectKey>;
  }

  const { tokens, formerly, selection, kin }: Props = $props();

  function classOf(token: Token, index: number): string {
    const changed = formerly && differs(tokens, formerly, index) ? ' changed' : '';
    if (token.subject === undefined || !kin?.has(token.subject)) return token.kind + changed;
    return `${token.kind}${changed} ${token.subject === selection ? 'selected' : 'kin'}`;
  }
</script>

{#each tokens as token, index (index)}<span
    class={classOf(token, index)}
    data-subject={token.subject}
    data-home={token.home}
  >
    {token.text}
  </span>{/each}

<style>
  .opcode {
    color: var(--code-opcode);
    font-weight: 650;
  }
  .register,
  .block {
    color: var(--code-virtual);
    cursor: pointer;
  }
  .physical {
    color: var(--code-physical);
  }
  .number {
    color: var(--code-number);
  }
  .symbol {
    color: var(--code-symbol);
  }
  .punctuation,
  .keyword,
  .type,
  .metadata {
    color: var(--ink-soft);
  }
  [data-home]::after {
    color: var(--code-physical);
    content: '·' attr(data-home);
    font-size: 10.5px;
  }
  .changed {
    background: var(--strong, var(--changed-strong));
    text-decoration: underline;
    text-underline-offset: 3px;
  }
  .selected,
  .kin {
    border-radius: 3px;
    outline: 1px dashed var(--accent);
    background: var(--accent-wash);
  }
  .selected {
    outline-style: solid;
  }
</style>
