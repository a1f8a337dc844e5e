package io.thawless.archive.internal.discovery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.thawless.archive.internal.discovery.FoundCopies.BlindSpot;
import io.thawless.bucket.BucketCopy;
import io.thawless.bucket.BucketCopy.Form;
import io.thawless.bucket.BucketIdentity;
import io.thawless.bucket.BucketName;
import io.thawless.bucket.JournalStart;
import io.thawless.bucket.OtherFiles;
import io.thawless.bucket.PackedBuckets;
import io.thawless.bucket.Rawdata;
import io.thawless.bucket.SmartStoreReceipt;
import io.thawless.storage.Pack;
import io.thawless.storage.PackStream;
import io.thawless.storage.ParallelReads;
import io.thawless.storage.Storage;
import io.thawless.storage.StoragePaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** One walk over an archive. It opens only what it must to know whether that is a bucket. */
public final class Discovery {
    private static final Pattern HASH_FOLDERS = Pattern.compile("/\\p{XDigit}{2}/\\p{XDigit}{2}(?=/[^/]*$)");
    private static final int NOTE_SAMPLE_SIZE = 512;

    private final Storage storage;
    private final ParallelReads reads;
    private final Set<String> tops;
    private final List<FoundCopy> copies = Collections.synchronizedList(new ArrayList<>());
    private final List<String> otherFiles = Collections.synchronizedList(new ArrayList<>());
    private final List<BlindSpot> blindSpots = Collections.synchronizedList(new ArrayList<>());
    private final Map<Place, Place> places = new ConcurrentHashMap<>();

    /** Files that must be opened to know what they are. They wait for the end of the walk, and are read together. */
    private final List<Runnable> deferred = Collections.synchronizedList(new ArrayList<>());

    private record Start(String path, OptionalLong fileSize, String top) {}

    private Discovery(Storage storage, ParallelReads reads, Set<String> tops) {
        this.storage = storage;
        this.reads = reads;
        this.tops = tops;
    }

    public static FoundCopies search(Storage storage, ParallelReads reads, List<String> paths) throws IOException {
        List<Start> starts = new ArrayList<>();
        for (String path : paths) {
            OptionalLong fileSize = storage.fileSize(path);
            starts.add(new Start(path, fileSize, wholeBucket(path, fileSize.isPresent())));
        }
        Discovery discovery =
                new Discovery(storage, reads, starts.stream().map(Start::top).collect(Collectors.toSet()));
        for (Start start : starts) {
            discovery.search(start);
        }
        reads.forEach(discovery.deferred, Runnable::run);
        // Threads find things in any order, and a message must name the same example in every run.
        discovery.copies.sort(Comparator.comparing(found -> found.copy().path()));
        discovery.blindSpots.sort(Comparator.comparing(BlindSpot::path));
        return new FoundCopies(discovery.copies, discovery.otherFiles, discovery.blindSpots);
    }

    private void search(Start start) throws IOException {
        String path = start.path;
        if (start.fileSize.isEmpty() || !start.top.equals(path)) {
            FolderSearch search = new FolderSearch(this, start.top);
            boolean viaRawdata = (path + "/").startsWith(StoragePaths.join(start.top, Rawdata.FOLDER + "/"));
            storage.walk(start.top, viaRawdata ? search.only(Rawdata.FOLDER) : search);
        } else if (Pack.isPack(path)
                || OtherFiles.whyUnreadable(StoragePaths.name(path)).isPresent()) {
            file(path, start.fileSize.getAsLong(), Standing.READY);
        } else {
            copies.add(journal(path, start.fileSize.getAsLong(), Standing.READY));
        }
    }

    /** A path to a part of a bucket means the bucket, so that its open slice, deletes and totals are not missed. */
    private static String wholeBucket(String path, boolean isFile) {
        String name = StoragePaths.name(path);
        String parent = StoragePaths.parent(path);
        if (!isFile) {
            boolean part = name.equals(Rawdata.FOLDER) || name.startsWith(SmartStoreReceipt.UPLOADER_PREFIX);
            return part ? wholeBucket(parent, false) : path;
        }
        String parentName = StoragePaths.name(parent);
        boolean part = name.equals(SmartStoreReceipt.FILE)
                || (Rawdata.isOpenSlice(name) && parentName.equals(Rawdata.FOLDER))
                || (Rawdata.isJournal(name)
                        && (parentName.equals(Rawdata.FOLDER) || BucketName.parse(parentName) != null));
        return part ? wholeBucket(parent, false) : path;
    }

    void checkCancelled() {
        reads.checkCancelled();
    }

    /** The place of the copy at a path, or of a member of the packed file there. */
    Place placeOf(String path, @Nullable String member) {
        String top = topOf(StoragePaths.parent(path));
        List<String> names = new ArrayList<>(StoragePaths.names(path.substring(top.length())));
        int packStep = member == null ? -1 : names.size() - 1;
        if (member != null) {
            names.set(packStep, Pack.stem(names.get(packStep)));
            names.addAll(member.isEmpty() ? List.of("") : StoragePaths.names(member));
        }
        return shared(Place.of(top, names, packStep));
    }

    private Place shared(Place place) {
        return places.computeIfAbsent(place, same -> same);
    }

    /** The highest of the searched paths that the folder is in, or else the folder itself. */
    private String topOf(String folder) {
        String top = folder;
        for (String above = folder; !above.isEmpty(); above = StoragePaths.parent(above)) {
            // The top of a file system is written with a slash, as in s3a://archive/.
            top = tops.contains(above) || tops.contains(above + "/") ? above : top;
        }
        return top;
    }

    void folder(String path, Place place, BucketName name, Rawdata rawdata, Standing standing) {
        copies.add(folder(Form.FOLDER, path, place, name, rawdata, standing));
    }

    private static FoundCopy folder(
            Form form, String path, Place place, BucketName name, Rawdata rawdata, Standing standing) {
        BucketIdentity identity = BucketIdentity.of(JournalStart.UNKNOWN, name, rawdata);
        return new FoundCopy(
                new BucketCopy(form, path, "", rawdata.size(), identity), place, rawdata.first(), standing);
    }

    /** Notes what cannot be looked into. With a bucket's name it is a copy of that bucket, and otherwise of any. */
    void unreadable(String path, @Nullable BucketName name, IOException cause, Standing standing) {
        if (name == null || cause instanceof NoSuchFileException) {
            blindSpots.add(new BlindSpot(path, path, cause));
        } else {
            copies.add(folder(Form.FOLDER, path, placeOf(path, null), name, Rawdata.EMPTY, standing)
                    .blockedBy(cause, standing != Standing.EXPORT));
        }
    }

    /** A file outside any rawdata folder, whose name says that it may hold events. */
    void file(String path, long size, Standing standing) {
        String file = StoragePaths.name(path);
        BucketName name = BucketName.parse(file);
        Optional<String> whyUnreadable = OtherFiles.whyUnreadable(file);
        if (whyUnreadable.isPresent()) {
            Standing kind = OtherFiles.isExport(file) ? Standing.EXPORT : standing;
            refuse(path, name, new FileSystemException(path, null, whyUnreadable.get()), kind);
        } else if (Pack.isPack(file) && name != null) {
            copies.add(pack(path, name, size, standing));
        } else if (Pack.isPack(file)) {
            defer(path, () -> searchPack(path, standing));
        } else if (BucketName.isNamedJournal(file)) {
            copies.add(journal(path, size, standing));
        } else {
            defer(path, () -> sniff(path, name, size, standing));
        }
    }

    private void refuse(String path, @Nullable BucketName name, IOException cause, Standing standing) {
        if (name == null) {
            blindSpots.add(new BlindSpot(path, StoragePaths.parent(path), cause));
        } else {
            unreadable(path, name, cause, standing);
        }
    }

    private FoundCopy pack(String path, BucketName name, long size, Standing standing) {
        BucketIdentity unseen = BucketIdentity.unseen(name);
        return new FoundCopy(new BucketCopy(Form.PACKED, path, "", size, unseen), placeOf(path, null), "", standing);
    }

    private FoundCopy journal(String path, long size, Standing standing) {
        BucketName name = Objects.requireNonNullElse(BucketName.parse(StoragePaths.name(path)), BucketName.NONE);
        BucketIdentity identity = new BucketIdentity(JournalStart.UNKNOWN, name, size, 0);
        return new FoundCopy(new BucketCopy(Form.JOURNAL, path, "", size, identity), placeOf(path, null), "", standing);
    }

    private void sniff(String path, @Nullable BucketName name, long size, Standing standing) throws IOException {
        FoundCopy journal = journal(path, size, standing);
        JournalStart start = JournalStart.read(storage.openStart(path, size), StoragePaths.name(path));
        if (start.isKnown() || (name == null && start.equals(JournalStart.DAMAGED))) {
            copies.add(journal.with(new BucketIdentity(start, journal.name(), size, 0)));
        } else if (name == null && PackStream.startsLikePack(storage, path)) {
            searchPack(path, standing);
        } else if (name == null || isNote(path)) {
            otherFiles.add(path);
        } else if (Standing.isStaging(StoragePaths.name(path))) {
            copies.add(pack(path, name, size, Standing.UNFINISHED.within(standing)));
        } else if (PackStream.startsLikePack(storage, path)) {
            copies.add(pack(path, name, size, Standing.UNPROVEN.within(standing)));
        } else {
            String why =
                    "it is named as a bucket, but is neither a journal nor a tar or zip file. Decrypt or unpack it";
            unreadable(path, name, new FileSystemException(path, null, why), standing);
        }
    }

    /** Scripts leave logs, locks and manifests beside the buckets that they move. */
    private boolean isNote(String path) throws IOException {
        try (InputStream file = storage.open(path)) {
            return OtherFiles.isNote(new String(file.readNBytes(NOTE_SAMPLE_SIZE), ISO_8859_1));
        }
    }

    private void searchPack(String path, Standing standing) throws IOException {
        PackedBuckets pack = new PackedBuckets(storage, path);
        if (pack.damage().isPresent()) {
            refuse(path, null, pack.damage().get(), standing);
        } else if (!pack.outOfReach().isEmpty()) {
            String why = "unpack it, since it holds " + pack.outOfReach().get(0);
            refuse(path, null, new FileSystemException(path, null, why), standing);
        } else if (pack.buckets().isEmpty()) {
            otherFiles.add(path);
        }
        for (Map.Entry<String, Rawdata> bucket : pack.buckets().entrySet()) {
            String member = bucket.getKey();
            BucketName name = nameOfMember(member, pack.buckets().size() == 1 ? StoragePaths.parent(path) : "");
            copies.add(new FoundCopy(
                    new BucketCopy(Form.PACKED, path, member, bucket.getValue().size(), pack.identityOf(member, name)),
                    placeOf(path, member),
                    "",
                    StoragePaths.names(member).stream().map(Standing::ofFolder).reduce(standing, Standing::within)));
        }
    }

    /** A packed bucket's name: that of its folder, of the folder above, or of the pack's, whichever is a bucket's name. */
    private static BucketName nameOfMember(String member, String folderOfPack) {
        return Stream.of(member, StoragePaths.parent(member), folderOfPack)
                .map(folder -> BucketName.ofFolder(StoragePaths.name(folder)))
                .filter(name -> !name.equals(BucketName.NONE))
                .findFirst()
                .orElse(BucketName.NONE);
    }

    /** A SmartStore bucket, with what each uploader's folder holds. */
    void smartStore(
            String folder, BucketName name, Map<String, Rawdata> uploads, boolean receipted, Standing standing) {
        Place place = placeOf(withoutHashFolders(folder), null);
        if (!receipted) {
            uploads.forEach((uploader, rawdata) -> folder(
                    StoragePaths.join(folder, uploader), place, name, rawdata, Standing.UNPROVEN.within(standing)));
            return;
        }
        deferred.add(() -> {
            try {
                addUploads(folder, SmartStoreReceipt.read(storage, folder), uploads, place, standing);
            } catch (IOException e) {
                String receipt = StoragePaths.join(folder, SmartStoreReceipt.FILE);
                copies.add(folder(Form.FOLDER, receipt, place, name, Rawdata.EMPTY, standing)
                        .blockedBy(e, true));
            }
        });
    }

    private void addUploads(
            String folder, SmartStoreReceipt receipt, Map<String, Rawdata> uploads, Place at, Standing standing) {
        Place place = shared(at.recordedAs(receipt.index()));
        Map<String, Rawdata> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.putAll(uploads);
        all.putIfAbsent(receipt.uploader(), Rawdata.EMPTY);
        all.forEach((uploader, rawdata) -> copies.add(folder(
                uploader.equalsIgnoreCase(receipt.uploader()) ? Form.RECEIPTED : Form.FOLDER,
                StoragePaths.join(folder, uploader),
                place,
                receipt.name(),
                rawdata,
                standing)));
    }

    /** In SmartStore, two folders of a hash lie between {@code <index>/db} and a bucket. */
    private static String withoutHashFolders(String bucket) {
        return HASH_FOLDERS.matcher(bucket).replaceFirst("");
    }

    private void defer(String path, IORunnable read) {
        deferred.add(() -> {
            try {
                read.run();
            } catch (IOException e) {
                refuse(path, BucketName.parse(StoragePaths.name(path)), e, Standing.READY);
            }
        });
    }
}
