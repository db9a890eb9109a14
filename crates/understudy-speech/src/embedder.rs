//! Sentences to unit vectors, with MiniLM.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use ort::session::Session;
use ort::value::Tensor;
use tokenizers::{Tokenizer, TruncationParams};

use super::onnx::{Onnx, damaged};

const DIMENSIONS: usize = 384;
const MOST_TOKENS: usize = 128;
/// Batches this large are a scenario's examples, never a guest's words, and are kept on disk.
const SMALLEST_CACHED_BATCH: usize = 200;
/// Such a batch is kept in this many parts, so that one new line costs only its own part.
const PARTS: u64 = 32;
const MOST_CACHED_PARTS: usize = 1024;

pub struct Embedder {
    session: Session,
    tokenizer: Tokenizer,
    model: PathBuf,
    cache: PathBuf,
}

impl Embedder {
    /// MiniLM, from where the models were fetched to.
    pub fn installed() -> Result<Self> {
        let models = crate::models::Models::locate()?;
        let (model, tokenizer) = (models.file("minilm", ".onnx")?, models.file("minilm", "tokenizer.json")?);
        Self::load(
            Onnx::load(&models.file("onnxruntime", "")?)?,
            &model,
            &tokenizer,
            models.folder().join("embeddings"),
        )
    }

    fn load(onnx: Onnx, model: &Path, tokenizer_file: &Path, cache: PathBuf) -> Result<Self> {
        let unusable = |error| anyhow!("{}: {error}", damaged(tokenizer_file));
        let mut tokenizer = Tokenizer::from_file(tokenizer_file).map_err(unusable)?;
        let truncation = TruncationParams { max_length: MOST_TOKENS, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(unusable)?;
        Ok(Self { session: onnx.session(model, 1)?, tokenizer, model: model.into(), cache })
    }

    /// One unit vector for each text.
    pub fn embed(&mut self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        if texts.len() < SMALLEST_CACHED_BATCH {
            return self.embed_each(texts.iter());
        }
        let mut vectors = vec![Vec::new(); texts.len()];
        for part in 0..PARTS {
            let (texts, places): (Vec<&String>, Vec<&mut Vec<f32>>) =
                texts.iter().zip(&mut vectors).filter(|(text, _)| hash(text) % PARTS == part).unzip();
            places.into_iter().zip(self.embed_cached(&texts)?).for_each(|(place, vector)| *place = vector);
        }
        Ok(vectors)
    }

    fn embed_cached(&mut self, texts: &[&String]) -> Result<Vec<Vec<f32>>> {
        let file = self.cache.join(format!("{:016x}", hash((&self.model, texts))));
        let cached = fs::read(&file).ok();
        if let Some(bytes) = cached.filter(|bytes| bytes.len() == texts.len() * DIMENSIONS * size_of::<f32>()) {
            let values: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
            return Ok(values.chunks(DIMENSIONS).map(<[f32]>::to_vec).collect());
        }
        let vectors = self.embed_each(texts.iter().copied())?;
        if let Err(error) = self.store(&file, &vectors) {
            tracing::debug!("embeddings are not cached: {error}");
        }
        Ok(vectors)
    }

    /// One at a time: the model quantizes its input as a whole, so in a batch a vector depends on its neighbours.
    fn embed_each<'a>(&mut self, texts: impl Iterator<Item = &'a String>) -> Result<Vec<Vec<f32>>> {
        texts.map(|text| self.embed_one(text)).collect()
    }

    fn embed_one(&mut self, text: &str) -> Result<Vec<f32>> {
        let encoding = self.tokenizer.encode_fast(text, true).map_err(|error| anyhow!(error))?;
        let ids: Vec<i64> = encoding.get_ids().iter().copied().map(i64::from).collect();
        let shape = [1, ids.len()];
        let outputs = self.session.run(ort::inputs![
            "attention_mask" => Tensor::from_array((shape, vec![1_i64; ids.len()]))?,
            "token_type_ids" => Tensor::from_array((shape, vec![0_i64; ids.len()]))?,
            "input_ids" => Tensor::from_array((shape, ids))?,
        ])?;
        let (_, states) = outputs[0].try_extract_tensor::<f32>().context("MiniLM gave no vectors")?;
        let mut sum = vec![0.0; DIMENSIONS];
        for state in states.chunks(DIMENSIONS) {
            sum.iter_mut().zip(state).for_each(|(total, value)| *total += value);
        }
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
        Ok(sum.into_iter().map(|value| value / length).collect())
    }

    fn store(&self, file: &Path, vectors: &[Vec<f32>]) -> Result<()> {
        fs::create_dir_all(&self.cache)?;
        let mut stored: Vec<_> = fs::read_dir(&self.cache)?.flatten().collect();
        stored.sort_by_cached_key(|entry| entry.metadata().and_then(|file| file.modified()).ok());
        for oldest in stored.iter().rev().skip(MOST_CACHED_PARTS - 1) {
            fs::remove_file(oldest.path())?;
        }
        let mut partial = tempfile::NamedTempFile::new_in(&self.cache)?;
        partial.write_all(bytemuck::cast_slice(&vectors.concat()))?;
        partial.as_file().sync_all()?;
        partial.persist(file)?;
        Ok(())
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_sentences_are_nearer_than_unlike_ones() {
        let texts =
            ["Could we pay now?", "We would like to settle the bill.", "Is the soup hot?", ""].map(String::from);
        let vectors = Embedder::installed().unwrap().embed(&texts).unwrap();
        let cosine = |a: usize, b: usize| vectors[a].iter().zip(&vectors[b]).map(|(x, y)| x * y).sum::<f32>();
        assert!((cosine(3, 3) - 1.0).abs() < 1e-4);
        assert!(cosine(0, 1) > cosine(0, 2) + 0.2);
    }

    #[test]
    fn a_large_batch_is_read_back_from_disk_unless_that_is_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let mut embedder = Embedder { cache: folder.path().into(), ..Embedder::installed().unwrap() };
        let texts: Vec<String> = (0..SMALLEST_CACHED_BATCH).map(|n| n.to_string()).collect();
        let vectors = embedder.embed(&texts).unwrap();
        assert_eq!(embedder.embed(&texts).unwrap(), vectors);
        let files = || folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        files().for_each(|file| fs::write(&file, vec![0; fs::read(&file).unwrap().len()]).unwrap());
        let longer = embedder.embed(&[&texts[..], &["one more".to_owned()]].concat()).unwrap();
        assert!(longer.iter().filter(|vector| **vector != [0.0; DIMENSIONS]).count() < texts.len() / 8);
        files().for_each(|file| fs::write(file, "cut short").unwrap());
        assert_eq!(embedder.embed(&texts).unwrap(), vectors);
    }
}
