package io.thawless.archive.internal.identity;

import io.thawless.archive.internal.discovery.FoundCopy;
import io.thawless.archive.internal.discovery.Standing;
import io.thawless.bucket.BucketCopy;
import io.thawless.bucket.BucketIdentity;
import io.thawless.bucket.JournalStart;
import io.thawless.bucket.PackedBuckets;
import io.thawless.bucket.SplunkTotal;
import io.thawless.journal.JournalFormatException;
import io.thawless.storage.Storage;
import io.thawless.storage.StoragePaths;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Opens copies, as little as it can. A failure to read one is kept in the copy that is returned. */
public record Inspector(Storage storage) {
    /** Enough for hundreds of events, with their index times. */
    private static final int COMPARED_BYTES = 256 * 1024;

    /** Whether {@link #withStart} needs only the first block of one file. */
    public static boolean isShortRead(FoundCopy found) {
        return found.copy().form() != BucketCopy.Form.PACKED && found.standing() != Standing.UNPROVEN;
    }

    /** The copy with its first bytes known, and with its standing settled if that was unproven. */
    public FoundCopy withStart(FoundCopy found) {
        if (found.obstacle() != null) {
            return found;
        }
        try {
            FoundCopy read = found.identity().start().isKnown() ? found : readStart(found);
            return read.standing() == Standing.UNPROVEN ? prove(read) : read;
        } catch (JournalFormatException damage) {
            // It is listed all the same, so that fetching it reports the cause.
            return found.standing() == Standing.UNPROVEN ? found.with(Standing.UNFINISHED) : found;
        } catch (IOException e) {
            return found.blockedBy(e, false);
        }
    }

    /** For a packed copy, all that it holds, which takes a read of the whole file. */
    public FoundCopy withContents(FoundCopy found) {
        try {
            return found.obstacle() == null && found.identity().openSliceEnd() == BucketIdentity.NOT_SEEN
                    ? readPack(found)
                    : found;
        } catch (JournalFormatException damage) {
            return found;
        } catch (IOException e) {
            return found.blockedBy(e, false);
        }
    }

    public boolean isOneBucket(FoundCopy one, FoundCopy other) {
        return withStart(one).identity().isSameBucketAs(withStart(other).identity());
    }

    /** Whether both begin with the same events. One that cannot be read proves nothing. */
    boolean haveTheSameEvents(FoundCopy one, FoundCopy other) {
        try {
            byte[] first = one.copy().readStream(storage, COMPARED_BYTES);
            byte[] second = other.copy().readStream(storage, COMPARED_BYTES);
            int shared = Math.min(first.length, second.length);
            return shared > 0 && Arrays.equals(first, 0, shared, second, 0, shared);
        } catch (IOException e) {
            return false;
        }
    }

    private FoundCopy readStart(FoundCopy found) throws IOException {
        BucketCopy copy = found.copy();
        BucketIdentity identity = found.identity();
        if (copy.form() == BucketCopy.Form.PACKED) {
            BucketIdentity seen = identity.openSliceEnd() == BucketIdentity.NOT_SEEN
                    ? PackedBuckets.peek(storage, copy.path(), found.name())
                    : identity;
            return seen.start().isKnown() && !seen.isStub() ? found.with(seen) : readPack(found);
        }
        if (copy.form() != BucketCopy.Form.JOURNAL && found.firstFile().isEmpty()) {
            // This fails with the reason, if the events are there in another format.
            copy.look(storage);
            return found;
        }
        String file = StoragePaths.join(copy.path(), found.firstFile());
        // Without a journal, the first file is an open slice, whose size is not kept.
        InputStream stored =
                identity.journalSize() > 0 ? storage.openStart(file, identity.journalSize()) : storage.open(file);
        JournalStart start = JournalStart.read(stored, StoragePaths.name(file));
        if (start.stub()) {
            start = start.completedFrom(copy.look(storage).files());
        }
        return found.with(new BucketIdentity(start, found.name(), identity.journalSize(), identity.openSliceEnd()));
    }

    private FoundCopy readPack(FoundCopy found) throws IOException {
        BucketCopy copy = found.copy();
        return found.with(new PackedBuckets(storage, copy.path()).identityOf(copy.member(), found.name()));
    }

    private FoundCopy prove(FoundCopy found) throws IOException {
        BucketCopy.Contents contents = found.copy().look(storage);
        boolean whole = contents.lostEvents().isEmpty() && SplunkTotal.provesWhole(contents.files());
        return found.with(whole ? Standing.READY : Standing.UNFINISHED);
    }
}
