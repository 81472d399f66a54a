<script lang="ts">
  import type { Flag } from '../backend/types';
  import type { Tone } from '../design/tone';

  let { flag }: { flag: Flag & { tone: Tone } } = $props();
</script>

<span class="badge {flag.tone}" title={flag.text}><span class="text truncate">{flag.text}</span></span>

<style>
  .badge {
    flex: 0 1 auto;
    min-width: 0;
  }

  .text::first-letter {
    text-transform: uppercase;
  }
</style>
