package io.thawless.archive;

import io.thawless.archive.internal.discovery.Discovery;
import io.thawless.archive.internal.discovery.FoundCopies;
import io.thawless.archive.internal.identity.Inspector;
import io.thawless.storage.ParallelReads;
import io.thawless.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The buckets below some paths, at any depth. A path can also be one bucket, one packed file or one journal.
 *
 * <pre>{@code
 * Storage storage = new LocalStorage();
 * Listing listing = new Archive(storage, "/frozen").list(Selection.ALL);
 * for (Bucket bucket : listing.buckets()) {
 *     try (BucketEvents events = BucketEvents.open(storage, bucket, ReadOptions.DEFAULT)) { ... }
 * }
 * }</pre>
 *
 * <p>A listing is incomplete unless {@link Listing#unreadable()} is empty. It holds every copy's name in memory.
 */
public record Archive(Storage storage, List<String> paths) {
    public Archive(Storage storage, String path) {
        this(storage, List.of(path));
    }

    /**
     * Opens a copy only if its name leaves a doubt about which bucket it is.
     *
     * @throws IOException if a path itself cannot be read
     * @throws UnclearLayoutException if the archive does not show which folder is the index
     */
    public Listing list(Selection selection) throws IOException {
        return list(selection, null, () -> false);
    }

    /**
     * Like {@link #list}, but learns the first bytes of every bucket, by which a later run can know it again.
     *
     * @throws CancellationException soon after {@code cancelled} turns true
     */
    public Listing identify(Selection selection, KnownCopies known, BooleanSupplier cancelled) throws IOException {
        return list(selection, known, cancelled);
    }

    private Listing list(Selection selection, @Nullable KnownCopies known, BooleanSupplier cancelled)
            throws IOException {
        ParallelReads reads = new ParallelReads(storage.concurrency(), cancelled);
        Inspector inspector = new Inspector(storage);
        FoundCopies findings = Discovery.search(storage, reads, paths);
        IndexedCopies indexed = IndexedCopies.of(findings.copies(), selection, inspector);
        FoldedCopies folded = FoldedCopies.of(indexed.copies(), selection, known, inspector, reads);
        return new ListingWriter(selection, findings, indexed).write(folded);
    }
}
