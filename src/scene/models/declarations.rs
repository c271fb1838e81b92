//! The declarations of a model's pigments and textures, each made only once.

use std::collections::HashMap;

use super::names::identifier;
use crate::timeline::ModelId;

/// What has been declared for one model.
pub struct LookDeclarations {
    id: ModelId,
    declarations: Vec<Declaration>,
    /// The identifier of each declaration, by a text that tells it from all others.
    names: HashMap<String, String>,
    /// The images that the declarations read.
    pub images: Vec<ImageFile>,
}

struct Declaration {
    code: String,
    reads_image: bool,
}

/// A PNG file, and the identifier that must hold its path.
pub struct ImageFile {
    pub path_name: String,
    pub png: Vec<u8>,
}

impl LookDeclarations {
    pub fn new(id: ModelId) -> Self {
        Self { id, declarations: Vec::new(), names: HashMap::new(), images: Vec::new() }
    }

    /// The identifier of a `texture` block.
    pub fn texture(&mut self, code: &str) -> String {
        match self.names.get(code) {
            Some(name) => name.clone(),
            None => self.declare(code.to_owned(), code, false),
        }
    }

    /// The identifier of a pigment that shows an image with these `image_map` options. `make_png`
    /// is called only the first time that `content` is given with them.
    pub fn image_pigment(
        &mut self,
        content: &str,
        options: &str,
        make_png: impl FnOnce() -> Vec<u8>,
    ) -> String {
        let key = format!("{content} {options}");
        if let Some(name) = self.names.get(&key) {
            return name.clone();
        }
        let path_name = identifier(self.id, "Image", self.images.len());
        let code = format!("pigment {{ image_map {{ png {path_name} {options} }} }}");
        self.images.push(ImageFile { path_name, png: make_png() });
        self.declare(key, &code, true)
    }

    fn declare(&mut self, key: String, value: &str, reads_image: bool) -> String {
        let name = identifier(self.id, "Look", self.names.len());
        let code = format!("#declare {name} = {value}\n");
        self.declarations.push(Declaration { code, reads_image });
        self.names.insert(key, name.clone());
        name
    }

    /// All of the declarations.
    pub fn code(&self) -> String {
        self.declarations.iter().map(|declaration| declaration.code.as_str()).collect()
    }

    /// The declarations that read no image, and so are quick to run again with another tint.
    pub fn texture_code(&self) -> String {
        let textures = self.declarations.iter().filter(|declaration| !declaration.reads_image);
        textures.map(|declaration| declaration.code.as_str()).collect()
    }
}
