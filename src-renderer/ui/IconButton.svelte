<!-- A small button that shows an icon, a word, or both. -->
<script lang="ts">
  import Icon, { type IconName } from './Icon.svelte';

  interface Props {
    label: string;
    icon?: IconName;
    text?: string;
    title?: string;
    pressed?: boolean;
    disabled?: boolean;
    onclick: () => void;
  }

  const { label, icon, text, title = label, pressed, disabled, onclick }: Props = $props();
</script>

<button type="button" aria-label={label} aria-pressed={pressed} {title} {disabled} {onclick}>
  {#if icon}<Icon name={icon} filled={pressed && icon === 'bookmark'} />{/if}{text}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
    height: 24px;
    padding: 0 5px;
    border-radius: var(--radius);
    color: var(--ink-soft);
    white-space: nowrap;
  }
  button:hover:enabled {
    background: var(--hover);
    color: var(--ink);
  }
  button[aria-pressed='true'],
  button[aria-pressed='true']:hover:enabled {
    background: var(--accent-wash);
    color: var(--accent);
  }
</style>
