<!-- How to write a permission of one kind, and what it then allows. -->
<script lang="ts">
  let { kind }: { kind: 'net' | 'read' | 'write' | 'create' } = $props();
</script>

<p class="muted small">
  {#if kind === 'net'}
    A host can be limited to methods and a path, as in <code>GET,POST api.example.com/repos/*</code>, where
    <code>*</code> is any text.
  {:else if kind === 'create'}
    Where it may only create, it adds new files and folders. It sees the names of the others, and cannot read, change or
    delete them.
  {:else}
    Credentials in a folder, such as <code>.env</code> files and private keys, stay closed. To open one, grant that file.
  {/if}
</p>
