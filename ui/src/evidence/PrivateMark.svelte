<!-- Marks a compared call that someone really made, or that was made from one. -->
<script lang="ts">
  import Lock from '@lucide/svelte/icons/lock';
</script>

<Lock class="muted" role="img" aria-label="Private" />
