package io.thawless.hadoop;

import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_LENGTH;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY_RANDOM;

import io.thawless.storage.FlatListing;
import io.thawless.storage.FolderVisitor;
import io.thawless.storage.LocalStorage;
import io.thawless.storage.ParallelReads;
import io.thawless.storage.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.util.functional.FutureIO;

/** An archive on a Hadoop file system. Unlike Hadoop's input formats, it sees names that start with _ or a dot. */
public final class HadoopStorage implements Storage {

    /** These list everything below a prefix, a thousand objects a call. */
    private static final Set<String> OBJECT_STORES = Set.of("s3a", "s3");

    /** Hadoop's local file system follows links without saying so, and passes over what it may not read. */
    private static final Storage LOCAL = new LocalStorage();

    private static final int CONCURRENT_READS = 16;

    /** A little more than the 128 KB that zstd reads at once, so that one request serves a journal's first block. */
    private static final int START_RANGE = 136 * 1024;

    /** S3's error code for a read of an object in Glacier or in an archive tier. */
    private static final String ARCHIVED_OBJECT = "InvalidObjectState";

    private final FileSystem fileSystem;

    /** The caller closes the file system. */
    public HadoopStorage(FileSystem fileSystem) {
        this.fileSystem = fileSystem;
    }

    /** A path in the form that {@link Storage} uses. */
    public String pathOf(Path path) {
        return fileSystem.makeQualified(path).toString();
    }

    @Override
    public OptionalLong fileSize(String path) throws IOException {
        if (fileSystem instanceof LocalFileSystem) {
            return LOCAL.fileSize(localPath(path));
        }
        FileStatus status = fileSystem.getFileStatus(pathFrom(path));
        return status.isDirectory() ? OptionalLong.empty() : OptionalLong.of(status.getLen());
    }

    @Override
    public void walk(String folder, FolderVisitor visitor) throws IOException {
        if (fileSystem instanceof LocalFileSystem) {
            LOCAL.walk(localPath(folder), visitor);
        } else if (isObjectStore()) {
            walkByPrefix(pathFrom(folder), visitor);
        } else {
            walkByFolder(pathFrom(folder), visitor);
        }
    }

    private boolean isObjectStore() {
        return OBJECT_STORES.contains(fileSystem.getUri().getScheme());
    }

    private static String localPath(String path) {
        return pathFrom(path).toUri().getPath();
    }

    private void walkByPrefix(Path folder, FolderVisitor visitor) throws IOException {
        int prefixLength = folder.isRoot() ? 1 : folder.toUri().getPath().length() + 1;
        FlatListing listing = new FlatListing(visitor);
        RemoteIterator<LocatedFileStatus> objects = fileSystem.listFiles(folder, true);
        while (objects.hasNext()) {
            FileStatus object = objects.next();
            String path = object.getPath().toUri().getPath();
            if (path.length() > prefixLength) {
                listing.file(path.substring(prefixLength), object.getLen());
            }
        }
        listing.end();
    }

    private void walkByFolder(Path folder, FolderVisitor visitor) throws IOException {
        ParallelReads.visit(
                List.of(fileSystem.listStatus(folder)),
                entry -> entry.getPath().getName(),
                visitor,
                concurrency(),
                entry -> visit(entry, visitor));
        visitor.end();
    }

    private void visit(FileStatus entry, FolderVisitor visitor) throws IOException {
        Path path = entry.getPath();
        if (entry.isDirectory()) {
            enter(path, visitor);
        } else if (entry.isSymlink()) {
            visitor.unreadable(
                    path.getName(), new FileSystemException(path.toString(), null, "Hadoop follows no links here"));
        } else {
            visitor.file(path.getName(), entry.getLen());
        }
    }

    private void enter(Path folder, FolderVisitor parent) throws IOException {
        try {
            FolderVisitor inside = parent.folder(folder.getName());
            if (inside != null) {
                walkByFolder(folder, inside);
            }
        } catch (IOException e) {
            // An outage fails this call too, and so the walk, instead of each folder that is left.
            fileSystem.getFileStatus(folder.getParent());
            if (!(e instanceof FileNotFoundException) || fileSystem.exists(folder)) {
                parent.unreadable(folder.getName(), e);
            }
        }
    }

    @Override
    public InputStream open(String file) throws IOException {
        if (fileSystem instanceof LocalFileSystem) {
            return LOCAL.open(localPath(file));
        }
        return explaining(file, fileSystem.open(pathFrom(file)));
    }

    /** On S3, {@link #open} would ask for the size, then for the whole object, and drop the connection to stop that. */
    @Override
    public InputStream openStart(String file, long size) throws IOException {
        if (!isObjectStore()) {
            return open(file);
        }
        return explaining(
                file,
                FutureIO.awaitFuture(fileSystem
                        .openFile(pathFrom(file))
                        .opt(FS_OPTION_OPENFILE_LENGTH, Long.toString(size))
                        .opt(FS_OPTION_OPENFILE_READ_POLICY, FS_OPTION_OPENFILE_READ_POLICY_RANDOM)
                        .opt("fs.s3a.readahead.range", Integer.toString(START_RANGE))
                        .build()));
    }

    /** S3 is first asked for the object when the stream is read. */
    private static InputStream explaining(String file, InputStream stream) {
        return new ProxyInputStream(stream) {
            @Override
            protected void handleIOException(IOException e) throws IOException {
                throw explain(file, e);
            }
        };
    }

    private static IOException explain(String file, IOException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause.toString().contains(ARCHIVED_OBJECT)) {
                IOException archived = new FileSystemException(
                        file,
                        null,
                        "the object is in Glacier or another archive storage class, and needs restoring before it can"
                                + " be read (aws s3api restore-object)");
                archived.addSuppressed(failure);
                return archived;
            }
        }
        return failure;
    }

    @Override
    public int concurrency() {
        return CONCURRENT_READS;
    }

    /** To Hadoop, a URL without a path is the user's home folder. */
    public static Path pathFrom(String text) {
        Path path = new Path(text);
        return path.toUri().getPath().isEmpty() ? new Path(text + "/") : path;
    }
}
