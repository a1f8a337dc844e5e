package io.thawless.archive.internal.discovery;

import io.thawless.bucket.BucketName;
import io.thawless.bucket.OtherFiles;
import io.thawless.bucket.Rawdata;
import io.thawless.bucket.SmartStoreReceipt;
import io.thawless.storage.FolderVisitor;
import io.thawless.storage.Pack;
import io.thawless.storage.StoragePaths;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out what one folder is: a bucket, a SmartStore upload, or a step on the way to them. */
final class FolderSearch implements FolderVisitor {
    private static final Pattern SMARTSTORE_BUCKET = Pattern.compile("(\\d{1,9})~([\\w-]+)");

    /** Files that may be journals or packed buckets, also once they have been encrypted. */
    private static final Pattern MAY_HOLD_EVENTS =
            Pattern.compile("(?is).*(?<!\\.csv)\\.(gz|zst|lz4|journal|bz2|xz|7z|rar|gpg|pgp|age)|journal.*|.*"
                    + Pack.ENDING + "([\\W_].*)?");

    /** Such as {@code journal.gz._COPYING_}, or rsync's {@code .journal.gz.Xk3b9a}. */
    private static final Pattern JOURNAL_IN_THE_MAKING = Pattern.compile("\\.?journal\\.(gz|zst|lz4).+");

    /** A bucket, or a folder for a day or for SmartStore's hash. Links above those are followed in a fixed order. */
    private static final Pattern ONE_OF_MANY = Pattern.compile("[dr]b_\\d|\\p{XDigit}{2}$");

    private final Discovery discovery;
    private final @Nullable FolderSearch parent;
    private final String path;
    private final String name;
    private final @Nullable BucketName bucketName;
    private final Standing standing;
    private @Nullable Map<String, Rawdata> uploads;
    private volatile @Nullable Place placeOfPlainNames;
    private @Nullable Rawdata rawdata;
    private @Nullable IOException obstacle;
    private @Nullable String onlyEntry;
    private long tsidxSize;
    private boolean hasReceipt;
    private boolean awaitsItsJournal;

    /** Whether something below was found or reported, so that a bucket's name without a journal is no mystery. */
    private volatile boolean explained;

    /** The folder that the user named is read, whatever it is called. */
    FolderSearch(Discovery discovery, String top) {
        this(discovery, null, top, StoragePaths.name(top));
    }

    private FolderSearch(Discovery discovery, @Nullable FolderSearch parent, String path, String name) {
        this.discovery = discovery;
        this.parent = parent;
        this.path = path;
        this.name = name;
        this.bucketName = BucketName.parse(name);
        if (parent == null) {
            standing = Standing.READY;
        } else {
            standing =
                    isPlainlyNamed() ? parent.standing : Standing.ofFolder(name).within(parent.standing);
        }
    }

    /** Keeps the search to one entry of the folder. */
    FolderSearch only(String entry) {
        onlyEntry = entry;
        return this;
    }

    @Override
    public boolean wants(String entry) {
        boolean searchFile = bucketName != null && entry.endsWith(".data");
        // macOS leaves a shadow like this beside each file that it copies.
        return !searchFile && !entry.startsWith("._") && (onlyEntry == null || entry.equals(onlyEntry));
    }

    /** Outside a bucket, such an entry changes nothing here but {@link #explained} and {@link #placeOfPlainNames}. */
    @Override
    public boolean isIndependent(String entry) {
        return bucketName == null && ONE_OF_MANY.matcher(entry).lookingAt();
    }

    @Override
    public void file(String entry, long size) {
        if (entry.equals(SmartStoreReceipt.FILE)) {
            hasReceipt = true;
        } else if (Rawdata.isTsidx(entry)) {
            tsidxSize += size;
        } else if (bucketName != null && Rawdata.holdsEvents(entry)) {
            add(entry, size);
        } else if (bucketName != null && !Pack.isPack(entry) && BucketName.parse(entry) == null) {
            awaitsItsJournal |= isJournalInTheMaking(entry);
        } else if (mayHoldEvents(entry)) {
            explain();
            discovery.file(
                    StoragePaths.join(path, entry), size, Standing.ofFile(entry).within(standing));
        }
    }

    private static boolean mayHoldEvents(String file) {
        return !OtherFiles.isChecksum(file)
                && (MAY_HOLD_EVENTS.matcher(file).matches() || Pack.hasEnding(file) || BucketName.parse(file) != null);
    }

    private static boolean isJournalInTheMaking(String file) {
        return JOURNAL_IN_THE_MAKING.matcher(file).matches()
                && !OtherFiles.isChecksum(file)
                && OtherFiles.whyUnreadable(file).isEmpty();
    }

    @Override
    public FolderVisitor folder(String entry) {
        discovery.checkCancelled();
        if (entry.equals(Rawdata.FOLDER)) {
            rawdata = Objects.requireNonNullElse(rawdata, Rawdata.EMPTY);
            return new RawdataSearch();
        }
        return below(entry);
    }

    private FolderSearch below(String entry) {
        return new FolderSearch(discovery, this, StoragePaths.join(path, entry), entry);
    }

    @Override
    public void unreadable(String entry, IOException cause) {
        if (entry.equals("lost+found")) {
            // Every mount point has one, which only root can read.
            return;
        }
        explain();
        if (entry.equals(Rawdata.FOLDER) && named().bucketName != null) {
            obstacle = cause;
        } else if (entry.equals(Rawdata.FOLDER)) {
            rawdata = null;
            discovery.unreadable(path, null, cause, standing);
        } else {
            BucketName own = BucketName.parse(entry);
            discovery.unreadable(
                    StoragePaths.join(path, entry),
                    own == null ? bucketName : own,
                    cause,
                    Standing.ofFolder(entry).within(standing));
        }
    }

    @Override
    public void end() {
        BucketName smartStoreName = hasReceipt || uploads != null ? smartStoreName() : null;
        if (obstacle != null) {
            discovery.unreadable(path, named().bucketName, obstacle, standing);
        } else if (smartStoreName != null) {
            explain();
            discovery.smartStore(
                    path, smartStoreName, Objects.requireNonNullElse(uploads, Map.of()), hasReceipt, standing);
        } else if (rawdata != null
                && parent != null
                && name.startsWith(SmartStoreReceipt.UPLOADER_PREFIX)
                && parent.smartStoreName() != null) {
            parent.addUpload(name.intern(), rawdata.plusTsidx(tsidxSize));
        } else if (rawdata != null || (bucketName != null && !explained)) {
            endBucket(Objects.requireNonNullElse(rawdata, Rawdata.EMPTY).plusTsidx(tsidxSize));
        }
    }

    private void addUpload(String uploader, Rawdata upload) {
        if (uploads == null) {
            uploads = new HashMap<>();
        }
        uploads.put(uploader, upload);
    }

    private void endBucket(Rawdata found) {
        BucketName own = named().bucketName;
        BucketName parsed = own == null ? BucketName.parseHotReplica(name) : own;
        boolean expectsEvents = parsed.kind() == BucketName.Kind.ORIGINAL || parsed.kind() == BucketName.Kind.REPLICA;
        if (found.size() > 0 || expectsEvents) {
            boolean unfinished = awaitsItsJournal && found.journalSize() == 0;
            discovery.folder(
                    path, place(), parsed, found, unfinished ? Standing.UNFINISHED.within(standing) : standing);
            explain();
        }
    }

    /** This folder, or its parent if only that has a bucket's name, as some archivers add a folder in between. */
    private FolderSearch named() {
        return bucketName == null && parent != null && parent.bucketName != null ? parent : this;
    }

    private Place place() {
        if (parent == null || !isPlainlyNamed()) {
            return discovery.placeOf(path, null);
        }
        if (parent.placeOfPlainNames == null) {
            parent.placeOfPlainNames = discovery.placeOf(path, null);
        }
        return parent.placeOfPlainNames;
    }

    /** Whether its name is just what Splunk wrote, as most are. */
    private boolean isPlainlyNamed() {
        return bucketName != null && name.equals(bucketName.rolledName());
    }

    private @Nullable BucketName smartStoreName() {
        Matcher own = SMARTSTORE_BUCKET.matcher(name);
        return own.matches()
                ? new BucketName(
                        BucketName.Kind.ORIGINAL, Integer.parseInt(own.group(1)), BucketName.guid(own.group(2)), 0, 0)
                : null;
    }

    private void add(String file, long size) {
        rawdata = Objects.requireNonNullElse(rawdata, Rawdata.EMPTY).with(file, size);
    }

    private void explain() {
        for (FolderSearch folder = this; folder != null && !folder.explained; folder = folder.parent) {
            folder.explained = true;
        }
    }

    private final class RawdataSearch implements FolderVisitor {
        /** Outside a bucket, a folder of this name may as well be a part of the way to them. */
        private final @Nullable FolderSearch beyond =
                named().bucketName == null && !name.startsWith(SmartStoreReceipt.UPLOADER_PREFIX)
                        ? below(Rawdata.FOLDER)
                        : null;

        @Override
        public boolean wants(String entry) {
            return Rawdata.holdsEvents(entry) || entry.contains("journal.") || (beyond != null && beyond.wants(entry));
        }

        @Override
        public void file(String entry, long size) {
            if (Rawdata.holdsEvents(entry)) {
                add(Rawdata.FOLDER + "/" + entry, size);
            } else if (beyond != null) {
                beyond.file(entry, size);
            } else {
                awaitsItsJournal |= isJournalInTheMaking(entry);
            }
        }

        @Override
        public @Nullable FolderVisitor folder(String entry) {
            return beyond == null ? null : beyond.folder(entry);
        }

        @Override
        public void unreadable(String entry, IOException cause) {
            if (beyond == null) {
                FolderSearch.this.unreadable(Rawdata.FOLDER, cause);
            } else {
                beyond.unreadable(entry, cause);
            }
        }
    }
}
